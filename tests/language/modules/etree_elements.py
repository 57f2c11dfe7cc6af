"""XML elements: children, attributes, searches, copies and pickles."""

import copy
import gc
import pickle
import warnings
import weakref
from _elementtree import Element, SubElement


def show(action, *arguments):
    try:
        print(repr(action(*arguments)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def tags(elements):
    return "".join(element.tag for element in elements)


def family(names):
    parent = Element("parent")
    parent.extend(Element(name) for name in names)
    return parent


print("-- attributes")
given = {"a": "1"}
element = Element("e", given, b="2", attrib="3")
element.set("c", "4")
print(element.items(), element.keys(), given, element.get("z"), element.get("z", default=5))
print(Element("e", attrib=given, tag="t").attrib, element.makeelement("m", given).attrib)
show(lambda: Element("e", attrib=[]))
show(setattr, element, "attrib", None)
show(delattr, element, "text")
element.text = element.tail = "text"
element.clear()
print(element.tag, element.text, element.tail, element.attrib, Element.__new__(Element).tag)
print(repr(element) == f"<Element 'e' at {id(element):#x}>", hasattr(element, "__iter__"))
element.tag = element
show(repr, element)
watcher = weakref.ref(element)
del element
gc.collect()
with warnings.catch_warnings(record=True, action="always") as caught:
    print(watcher(), bool(family("")), bool(family("a")), len(caught))

print("-- children")
for cut in (slice(1, 3), slice(4, 1), slice(None, None, 2), slice(None, 1, -2), slice(9, None)):
    parent = family("abcdef")
    print(tags(parent[cut]), end=" ")
    show(parent.__setitem__, cut, family("XYZ"))
    print(tags(parent), end=" ")
    del parent[cut]
    print(tags(parent))
parent = family("abc")
parent.insert(-1, Element("d"))
parent.insert(99, Element("e"))
parent[0] = parent[-1]
parent.remove(parent[-1])
del parent[1]
parent.extend(parent)
print(tags(parent), len(parent))
for key in (6, -7, 10**30, "a"):
    show(parent.__getitem__, key)
show(parent.__setitem__, 0, "a")
show(parent.extend, [Element("f"), 1])
show(parent.insert, 0, 1)
show(parent.remove, Element("b"))

print("-- walks and searches")
root = Element("r")
for name in ("a", "{n.s}b", "a"):
    child = SubElement(root, name)
    child.tail = "tail "
    SubElement(child, "c", n=str(len(root))).text = "leaf "
root.text, root.tail, root[2].text = "head ", "outside", "last "
print(tags(root.iter()), tags(root.iter("*")), tags(root.iter(tag="c")), list(root.itertext()))
for path in ("a", "c", "{n.s}b", "{*}b", "*/c", ".//c[@n='2']", "€"):
    found = root.findall(path)
    assert found == list(root.iterfind(path))
    assert root.find(path) is (found[0] if found else None)
    print(tags(found), repr(root.findtext(path, "none")))
print(root.find("p:b", {"p": "n.s"}).tag)
for element in (walk := root.iter()):
    root[2:] = []
    print(element.tag, end=" ")
print(list(walk))

comment = Element(print)
comment.text, comment.tail = "hidden", "shown"
SubElement(comment, "a").text = "below"
outer = Element(None)
outer.append(comment)
print(list(outer.itertext()), list(comment.itertext()))

print("-- copies")
shared = Element("s", key=["value"])
root.extend([shared, shared])
root.set("k", "v")
for twin in (copy.copy(root), copy.deepcopy(root), pickle.loads(pickle.dumps(root))):
    print(tags(twin.iter()), twin.text, twin.attrib, twin[0] is root[0], twin[2] is twin[3])
    print(twin.attrib is root.attrib, twin[2].get("key") is shared.get("key"))
print(shared.__getstate__())
for state in ([], {}, {"tag": "t", "_children": ()}, {"tag": "t", "_children": [1]}):
    show(Element("e").__setstate__, state)

print("-- callbacks that change the tree")


class Clears(str):
    def __eq__(self, other):
        parent.clear()
        return True

    def __index__(self):
        parent.clear()
        return 1

    def __del__(self):
        parent.clear()


for action in (Element.findall, Element.iter, lambda self, key: self[key:], Element.__getitem__):
    parent = family("abc")
    show(lambda: tags(action(parent, Clears("x"))))
for key in (0, slice(0, 2), slice(None, None, 2)):
    parent = family([Clears("a"), "b", "c"])
    del parent[key]
    print(len(parent))

print("-- depth")
top = bottom = Element("deep")
for _ in range(30000):
    bottom = SubElement(bottom, "deep")
bottom.text = "found"
print(len(list(top.iter())), list(top.itertext()))
del bottom, top
