"""Where CPython drops an error, mixes data or crashes, so that no language test can say it."""

import textwrap
from pathlib import Path

from support import LauncherTest

CREDENTIALS = Path(__file__).parents[1] / "language/modules/tls_connections.pem"

DATABASE = """
import sqlite3, sys, threading

database = sqlite3.connect("file.db", timeout=0, autocommit=True, check_same_thread=False)
database.executescript("create table t(x); insert into t values('data'), (1), (2)")
"""

TLS_PAIR = f"""
import os, socket, ssl, threading

near, far = socket.socketpair()
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain({str(CREDENTIALS)!r})
server = context.wrap_socket(far, server_side=True, do_handshake_on_connect=False)
client = ssl._create_unverified_context().wrap_socket(near, do_handshake_on_connect=False)
"""


class SharedHandles(LauncherTest):
    def run_program(self, *parts):
        return self.krait("-c", "".join(map(textwrap.dedent, parts)))

    def test_a_commit_that_fails_in_a_close_is_reported(self):
        program = """
            def attempt(close):
                try:
                    close()
                except sqlite3.OperationalError as error:
                    print(error)

            def write_blob():
                blob = database.blobopen("t", "x", 1)
                blob.write(b"DATA")
                return blob

            def insert():
                return database.execute("insert into t values(3), (4) returning x")

            sys.unraisablehook = lambda report: print("unraisable:", report.exc_value)
            reader = sqlite3.connect("file.db").execute("select x from t")
            attempt(lambda: database.execute("delete from t"))
            attempt(write_blob().close)
            attempt(insert().close)
            write_blob()
            insert()
            cursor = insert()
            attempt(database.close)
            reader.connection.close()
        """
        raised, reported = "database is locked\n", "unraisable: database is locked\n"
        self.assert_prints(self.run_program(DATABASE, program), 3 * raised + 2 * reported + raised)

    def test_closing_a_connection_that_another_thread_is_using(self):
        program = """
            def pause():
                has_entered.set()
                is_closed.wait()

            def query():
                try:
                    database.execute("select pause() from t").fetchall()
                except sqlite3.ProgrammingError as error:
                    print(error)

            has_entered, is_closed = threading.Event(), threading.Event()
            database.create_function("pause", 0, pause)
            other = threading.Thread(target=query)
            other.start()
            has_entered.wait()
            database.close()
            is_closed.set()
            other.join()
            with sqlite3.connect("file.db", timeout=0) as later:
                print(later.execute("delete from t").rowcount)
            later.close()
        """
        self.assert_prints(
            self.run_program(DATABASE, program), "Cannot operate on a closed database.\n3\n"
        )

    def test_exit_while_a_daemon_thread_is_inside_an_sql_function(self):
        program = """
            def pause():
                has_entered.set()
                threading.Event().wait()

            has_entered = threading.Event()
            database.create_function("pause", 0, pause)
            rows = database.execute("select x from t")
            blob = database.blobopen("t", "x", 1, readonly=True)
            threading.Thread(target=database.execute, args=["select pause()"], daemon=True).start()
            has_entered.wait()
            print("done")
        """
        self.assert_prints(self.run_program(DATABASE, program), "done\n")

    def test_two_threads_write_to_one_tls_connection(self):
        program = """
            SIZE = 1_000_000
            greeter = threading.Thread(target=server.do_handshake)
            greeter.start()
            client.do_handshake()
            greeter.join()
            for letter in b"a", b"b":
                threading.Thread(target=client.write, args=[letter * SIZE]).start()
            with server.makefile("rb") as stream:
                print(sorted(bytes(set(stream.read(SIZE))) for _ in range(2)))
        """
        self.assert_prints(self.run_program(TLS_PAIR, program), "[b'a', b'b']\n")

    def test_a_tls_socket_is_closed_during_a_callback(self):
        program = """
            def replace_socket(connection, name, context):
                os.dup2(other.fileno(), connection.detach())

            other, other_peer = socket.socketpair()
            server.context.sni_callback = replace_socket
            client.setblocking(False)
            other_peer.setblocking(False)
            for step in client.do_handshake, server.do_handshake, lambda: other_peer.recv(1):
                try:
                    step()
                except OSError as error:
                    print(type(error).__name__)
        """
        self.assert_prints(
            self.run_program(TLS_PAIR, program), "SSLWantReadError\nOSError\nBlockingIOError\n"
        )
