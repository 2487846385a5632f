"""Every update reaches its page, in order. A page that misses the last one would wait for ever."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Thread, current_thread
from types import SimpleNamespace

import panel.io.document
from bokeh.document import Document
from bokeh.document.events import MessageSentEvent
from bokeh.models import Div
from bokeh.server.server import Server
from tornado.httpclient import AsyncHTTPClient

import explorer.server.site  # noqa: F401
from explorer.dashboard.bokeh_internals import application_of, loop_of
from explorer.dashboard.outbox import Outbox


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def in_a_loop(coroutine):
    """On a thread, since Playwright keeps a loop running on this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_an_update_queued_as_a_write_ends_is_sent(monkeypatch):
    written = []

    async def exchange():
        document, write = Document(), asyncio.Future()

        def send(connection, msg):
            written.extend(msg)
            return [write]

        class Connection:
            _socket, protocol = SimpleNamespace(), SimpleNamespace(create=lambda _, events: events)

        monkeypatch.setitem(panel.io.document.extra_socket_handlers, SimpleNamespace, send)
        connections = [Connection()]
        panel.io.document.schedule_write_events(document, connections, ["first"])
        await until(lambda: written)
        write.set_result(None)
        panel.io.document.schedule_write_events(document, connections, ["last"])
        await until(lambda: len(written) > 1)

    in_a_loop(exchange())
    assert written == ["first", "last"]


def test_messages_keep_their_order_and_their_threads_leave_the_document_alone():
    sent, touching = [], set()

    def record(event):
        touching.add(current_thread())
        if isinstance(event, MessageSentEvent):
            sent.append(event.msg_data.data)

    async def exchange():
        server = Server(lambda document: document.add_root(Div()), address="127.0.0.1", port=0)
        server.start()
        await AsyncHTTPClient().fetch(f"http://127.0.0.1:{server.port}/")
        document = server.get_sessions()[0].document
        document.on_change(record)
        assert application_of(server).settings and loop_of(document) is server.io_loop
        outbox, threads = Outbox(document.roots[0]), []
        for number in range(0, 200, 2):
            threads.append(Thread(target=outbox.put, args=(number,)))
            threads[-1].start()
            threads[-1].join()
            outbox.put(number + 1)
            await asyncio.sleep(0)
        await until(lambda: len(sent) >= 200)
        server.unlisten()
        return threads

    threads = in_a_loop(exchange())
    assert touching.isdisjoint(threads)
    assert sent == list(range(200))
