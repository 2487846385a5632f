"""Maintains the users file of `serve`."""

import argparse
import sys
from getpass import getpass
from pathlib import Path

from explorer.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("action", choices=("add", "remove", "list"), help="add also sets a new password")
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.epilog = "The password is asked for at the terminal, or read from a line of standard input."


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass("Password: ")
    if password != getpass("Again: "):
        raise InputError("The two passwords differ; nothing was changed.")
    return password


def run(args: argparse.Namespace) -> None:
    from explorer.server import users

    if args.action == "list":
        print(*sorted(users.read_users(args.file)), sep="\n")
    elif args.name is None:
        raise InputError(f"Name the user to {args.action}: landscape-explorer users FILE {args.action} NAME.")
    elif args.action == "add":
        users.set_password(args.file, args.name, _password())
        print(f"{args.name} can sign in.")
    else:
        users.remove_user(args.file, args.name)
        print(f"{args.name} is removed, and signed out.")
