print("running sibling")
public = "public"
_private = "private"
