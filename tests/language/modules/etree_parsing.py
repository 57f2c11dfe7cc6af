"""Building trees of XML elements, from events and from documents."""

import gc
import io
import warnings
from _elementtree import Element, ParseError, TreeBuilder, XMLParser, _set_factories


def show(action, *arguments):
    try:
        print(ascii(action(*arguments)))
    except ParseError as error:
        print(error, getattr(error, "code", None), getattr(error, "position", None))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def outline(element):
    return element.tag, element.attrib, element.text, [*map(outline, element)], element.tail


def parse(*pieces, **options):
    parser = XMLParser(**options)
    parser.entity["known"] = "KNOWN"
    for piece in pieces:
        parser.feed(piece)
    result = parser.close()
    return outline(result) if isinstance(result, Element) else result


DOCUMENT = (
    '<!DOCTYPE a PUBLIC "public" "system"><a xmlns="u" xmlns:p="v" p:k="é">'
    "1&amp;&known;2<!--c-->3<p:b/><?pi data?><![CDATA[<4>]]></a>"
)

print("-- documents")
_set_factories(lambda text: Element("!", text=text), lambda *parts: Element("?", parts=parts))
show(parse, DOCUMENT)
print(parse(*(bytes([byte]) for byte in DOCUMENT.encode())) == parse(DOCUMENT))
show(lambda: parse(DOCUMENT, target=TreeBuilder(insert_comments=True, insert_pis=True)))
show(parse, b'<?xml version="1.0" encoding="cp1252"?><a>\x80</a>')
show(parse, '<?xml version="1.0" encoding="cp1252"?><a>€</a>')
show(lambda: parse(b"<a>\xe9</a>", encoding="latin-1"))
for file in (io.BytesIO(b"<a>" + b"x" * 70000 + b"</a>"), io.StringIO("<a>é</a>")):
    print(len(XMLParser()._parse_whole(file).text))
for document in ("", "<a>\n<b></a>", "<a/><b/>", "<p:a/>", "<a>&unknown;</a>", b"<a>\xff</a>"):
    show(parse, document)
show(parse, DOCUMENT.replace("known", "unknown"))
for name in (b"missing", b"utf-7"):
    show(parse, b'<?xml version="1.0" encoding="%s"?><a/>' % name)
show(parse, 1)
show(XMLParser.__new__(XMLParser).feed, "<a/>")

print("-- targets")


class Recorder:
    def __getattr__(self, name):
        return lambda *arguments: print(name, ascii(arguments)) or name


class Failing:
    def start(self, tag, attributes):
        raise KeyError(tag)


class Shouting(TreeBuilder):
    def data(self, text):
        super().data(text.upper() + "!")


class Outdated(XMLParser):
    def doctype(self):
        pass


for target in (Recorder(), Failing(), Shouting(), object()):
    show(lambda: parse(DOCUMENT, target=target))
with warnings.catch_warnings(action="error"):
    show(Outdated().feed, DOCUMENT)

print("-- events")
events = []
parser = XMLParser(target=TreeBuilder())
parser._setevents(events, ("start", "end", "start-ns", "end-ns", "comment", "pi"))
parser.entity["known"] = ""
parser.feed(DOCUMENT)
parser.flush()
print([(name, getattr(subject, "tag", subject)) for name, subject in events])
show(parser._setevents, events, ["other"])
show(XMLParser(target=object())._setevents, events)
events.append(parser)
del events, parser
gc.collect()

print("-- builders")


class Node(list):
    text = "given "
    tail = None


builder = TreeBuilder(lambda tag, attributes: Node([tag, attributes]))
builder.data("dropped")
builder.start("a", {})
builder.data("one ")
builder.data("two")
builder.start("b", {"k": "v"})
print(builder.end("b"), builder.end("a").text, builder.close())
show(builder.end, "a")
show(builder.start, "c", {})
show(builder.start, "c", [])
show(_set_factories, 1, None)
_set_factories(None, None)
print(TreeBuilder().comment("text"), TreeBuilder().pi("target"), TreeBuilder().close())
