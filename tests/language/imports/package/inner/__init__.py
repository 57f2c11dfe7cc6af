print("running inner")
