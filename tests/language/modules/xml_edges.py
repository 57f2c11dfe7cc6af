"""The XML parsers: odd arguments, and what is copied."""
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat


class Text(str):
    def encode(self, *arguments):
        return b"<wrong/>"


parser = expat.ParserCreate()
parser.StartElementHandler = print
parser.Parse(Text("<right>"))
for action in parser.UseForeignDTD, lambda: parser.SetBase("a\0b"):
    try:
        action()
    except (ValueError, expat.ExpatError) as error:
        print(error, getattr(error, "code", None))

attributes = {}
element = TreeBuilder().start("item", attributes)
attributes["number"] = "2"
print(element.attrib)

element[:] = map(Element, "abcdef")
del element[4:0:-2]
element[1:2] = map(Element, "xyz")
element[9:] = [Element("end")]
print(*(child.tag for child in element))
