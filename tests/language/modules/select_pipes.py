import os
import select


def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


reader, writer = os.pipe()
names = {reader: "reader", writer: "writer"}
poll = select.poll()
with select.epoll() as epoll:

    def report():
        lists = select.select([reader], [writer], [], 0)
        print([[names[file] for file in ready] for ready in lists])
        for watcher in (poll, epoll):
            print(sorted((names[file], events) for file, events in watcher.poll(0)))

    for watcher in (poll, epoll):
        watcher.register(reader, select.POLLIN)
        watcher.register(writer)
    report()
    os.write(writer, b"x")
    report()
    for watcher in (poll, epoll):
        watcher.unregister(reader)
        watcher.modify(writer, select.POLLIN)
        attempt(watcher.modify, reader, select.POLLIN)
    report()
    attempt(epoll.poll, 0, 0)
attempt(epoll.fileno)
attempt(poll.unregister, 999)
attempt(select.select, [], [], [], -1)
attempt(select.select, [5000], [], [], 0)
attempt(select.select, ["name"], [], [], 0)
