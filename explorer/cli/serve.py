"""The dashboard, for a team."""

import argparse
import os
from pathlib import Path
from typing import Any

from explorer.server.options import PORT, PROVIDERS, ServerOptions


def _list(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


FLAGS: dict[str, tuple[Any, str, str]] = {
    "data": (Path, "FOLDER", "the files that every user may open"),
    "address": (str, "IP", "where to listen; any other than loopback needs sign-in"),
    "port": (int, "N", f"the port to listen on (default: {PORT})"),
    "url": (str, "URL", "where users find the server behind a proxy; its path is the prefix"),
    "users": (Path, "FILE", "sign in against this file, which `landscape-explorer users` maintains"),
    "oauth_provider": (str, "NAME", f"sign in at a provider: {', '.join(PROVIDERS)}"),
    "oauth_issuer": (str, "URL", "the address of the oidc provider"),
    "oauth_key": (str, "ID", "the client id that the provider gave"),
    "oauth_secret": (
        str,
        "SECRET",
        "the client secret; give it in the environment, which `ps` does not show",
    ),
    "oauth_extra": (_list, "NAME=VALUE,...", "the provider's own parameters, such as tenant=ID"),
    "allow": (
        _list,
        "PATTERN,...",
        "who may enter of those that the provider signs in, such as *@lab.example",
    ),
    "workers": (int, "N", "worker processes (default: one a core, from 2 to 8)"),
    "queue": (int, "N", "jobs that may wait for a worker"),
    "job_memory_mb": (
        float,
        "MB",
        "a job's memory (default: the workers share four fifths of the machine's)",
    ),
    "job_seconds": (float, "S", "a job's time"),
    "scheduler": (str, "ADDRESS", "run jobs on this Dask cluster, which must see the same files"),
    "max_upload_mb": (float, "MB", "the largest upload, packed or unpacked"),
    "keep_uploads_hours": (float, "H", "how long an upload and what is cached from it are kept"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Each option can be set in the environment: --job-seconds as LANDSCAPE_EXPLORER_JOB_SECONDS."
    )
    for name, (kind, metavar, text) in FLAGS.items():
        default = getattr(ServerOptions, name)
        parser.add_argument(
            "--" + name.replace("_", "-"),
            type=kind,
            metavar=metavar,
            default=os.environ.get(f"LANDSCAPE_EXPLORER_{name.upper()}") or default,
            help=f"{text} (default: {default})" if default else text,
        )


def run(args: argparse.Namespace) -> None:
    options = ServerOptions(**vars(args))

    from explorer.server.launch import launch

    launch(options)
