import gc


class Node:
    pass


def make_cycle():
    node = Node()
    node.own = node


gc.disable()
gc.collect()
seen = []
gc.callbacks.append(lambda phase, info: seen.append((phase, info["generation"], info["collected"])))
make_cycle()
before = gc.get_stats()[2]
gc.collect()
gc.callbacks.clear()
after = gc.get_stats()[2]
print(seen, after["collections"] - before["collections"], after["collected"] - before["collected"])

gc.set_debug(gc.DEBUG_SAVEALL)
make_cycle()
gc.collect()
gc.set_debug(0)
print([type(each).__name__ for each in gc.garbage])
gc.garbage.clear()

gc.freeze()
print(gc.get_freeze_count() > 0, gc.collect())
gc.unfreeze()
print(gc.get_freeze_count(), gc.collect())

young = []
print(any(each is young for each in gc.get_objects(0)))
gc.collect()
print(any(each is young for each in gc.get_objects(0)))
