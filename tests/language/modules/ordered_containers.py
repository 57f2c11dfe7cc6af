import _bisect
import _heapq
import _queue

heap = [5, 1, 4, 1, 9, 2, 6]
_heapq.heapify(heap)
_heapq.heappush(heap, 3)
print(heap, _heapq.heappushpop(heap, 0), _heapq.heapreplace(heap, 7))
print([_heapq.heappop(heap) for _ in range(4)])
_heapq.heapify_max(heap)
print([_heapq.heappop_max(heap) for _ in range(4)])


class Clearing:
    def __lt__(self, other):
        heap.clear()
        return False


heap.append(Clearing())
try:
    _heapq.heappush(heap, Clearing())
except RuntimeError as error:
    print(error)

words = ["a", "bb", "cc", "ddd"]
print(_bisect.bisect_left(words, 2, key=len), _bisect.bisect_right(words, 2, key=len))
_bisect.insort_left(words, "zz", key=len)
print(words, _bisect.bisect_right(words, "zzz", 0, 2))

queue = _queue.SimpleQueue()
queue.put(1)
queue.put_nowait(2)
print(queue.qsize(), queue.get(), queue.get_nowait(), queue.empty())
for timeout in (0, -1):
    try:
        queue.get(timeout=timeout)
    except (_queue.Empty, ValueError) as error:
        print(repr(error))
