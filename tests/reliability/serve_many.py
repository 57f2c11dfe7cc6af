"""Runs on Krait. A threaded server on loopback answers many requests, and its memory stays flat.

Usage: serve_many.py REQUESTS
"""

import gc
import http.client
import http.server
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

CLIENTS = 4
REQUESTS_A_CONNECTION = 10
STAGES = 10
WARMING_CONNECTIONS = 500  # memory grows until the hot code has been compiled
MOST_GROWTH = 2 << 20  # bytes, from the second stage to the last


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = json.dumps({"path": self.path}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def converse(number):
    connection = http.client.HTTPConnection(*server.server_address)
    for turn in range(REQUESTS_A_CONNECTION):
        connection.request("GET", path := f"/{number}/{turn}")
        assert json.load(connection.getresponse()) == {"path": path}
    connection.close()


def resident_bytes():
    gc.collect()
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
connections = int(sys.argv[1]) // REQUESTS_A_CONNECTION // STAGES
sizes = []
with ThreadPoolExecutor(CLIENTS) as clients:
    list(clients.map(converse, range(WARMING_CONNECTIONS)))
    for stage in range(STAGES):
        list(clients.map(converse, range(stage * connections, (stage + 1) * connections)))
        sizes.append(resident_bytes())
print("Resident MiB after each tenth:", *(f"{size / 2**20:.1f}" for size in sizes))
sys.exit(sizes[-1] - sizes[1] > MOST_GROWTH)
