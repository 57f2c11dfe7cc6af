import pyexpat

parser = pyexpat.ParserCreate(namespace_separator="|")
parser.buffer_text = True
for event in "XmlDecl ElementDecl EntityDecl StartElement EndElement CharacterData Comment".split():
    setattr(parser, event + "Handler", lambda *fields, event=event: print(event, ascii(fields)))
parser.Parse(
    b"""<?xml version="1.0" encoding="cp1252"?>
<!DOCTYPE a [<!ELEMENT a (b|c)*><!ENTITY e "text">]>
<a xmlns="space" k="v">\x80 &e; &lt;<!--note--><b/></a>""",
    True,
)

try:
    pyexpat.ParserCreate().Parse("<a>\n</b>", True)
except pyexpat.ExpatError as error:
    print(error, error.lineno, pyexpat.errors.messages[error.code])

parser = pyexpat.ParserCreate()
parser.StartElementHandler = lambda name, attributes: {}[name]
parser.EndElementHandler = print
try:
    parser.Parse("<a/>", True)
except KeyError as error:
    print(repr(error))
