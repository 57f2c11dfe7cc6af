import binascii


def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


print([binascii.b2a_base64(b"\xfb\xff\xbe"[:size], newline=False) for size in range(4)])
for text in ("QQ==", "QQ=", "QUI=QQ==", "Q", "=QUJD", "QU JD", "QUJD=", "QQ=Q", "QQ===", "\xe9"):
    attempt(binascii.a2b_base64, text)
    attempt(binascii.a2b_base64, text, strict_mode=True)

attempt(binascii.b2a_uu, b"\0Cat", backtick=True)
attempt(binascii.b2a_uu, bytes(46))
for line in ("#0V%T\n", "#0V\n", "#0V%Tx", "#0~"):
    attempt(binascii.a2b_uu, line)

print(binascii.hexlify(b"\1\2\xff", ":", 2), binascii.unhexlify("0aFf"))
attempt(binascii.unhexlify, "0g")
print(binascii.crc32(b"123456789"), binascii.crc32(b"9", binascii.crc32(b"12345678")))
print(binascii.crc32(b"", -1), binascii.crc_hqx(b"123456789", 0xFFFF))

attempt(binascii.b2a_qp, b"caf\xe9 = \r\n.\r\n" + b"x" * 80 + b"\t")
attempt(binascii.b2a_qp, b"a b_\n", header=True, istext=False)
attempt(binascii.a2b_qp, "a=\r\nb=3d=4_==", header=True)
