import _locale

print(_locale.setlocale(_locale.LC_ALL, "C"), sorted(_locale.localeconv().items()))
print(_locale.nl_langinfo(_locale.DAY_2), _locale.strcoll("a", "b") < 0, _locale.strxfrm("abc"))
print(_locale.dgettext(None, "untranslated"))
try:
    _locale.setlocale(_locale.LC_ALL, "nowhere")
except _locale.Error as error:
    print(error)
