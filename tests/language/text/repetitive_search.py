"""Searches that meet a near match at every position, in all widths and both directions."""

for filler, odd in ("a", "b"), ("\u0100", "\x01"), ("\u0101", "\u0100"), ("a", "\U00010000"):
    for widener in "", "\u0430", "\U0001f600":
        needle = filler * 40 + odd + filler * 40
        run = filler * 700
        results = []
        for haystack in run + widener, run + needle + widener + run + needle + run, needle:
            results += haystack.find(needle), haystack.rfind(needle), haystack.count(needle)
            results += haystack.find(needle, 710), haystack.rfind(needle, 0, 1000)
        print(results)

# The bytes of this needle are found at every odd offset.
needle = "\u0100" * 60
haystack = "\x01" * 900 + needle + "\x01"
print(haystack.find(needle), haystack[:950].find(needle), haystack.partition(needle)[2])
