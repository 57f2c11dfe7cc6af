"""The addresses of Linux's own families. Only local sockets are opened: see address_mock.c."""

from support import FIXTURES, LauncherTest

PRELUDE = """
from socket import *
from struct import pack
near, far = socketpair(AF_UNIX, SOCK_DGRAM)

def posing_as(family, protocol=0):
    return socket(family, SOCK_DGRAM, protocol, dup(near.fileno()))

def check(family, protocol, address, packed, described=None):
    with posing_as(family, protocol) as own:
        own.bind(address)
        seen = far.recv(200)
        assert seen == pack("H", family) + packed, (address, seen)
        assert own.getsockname() == (described or address), own.getsockname()

def refusal(family, protocol, address):
    with posing_as(family, protocol) as own:
        try:
            own.bind(address)
        except Exception as error:
            return type(error).__name__
"""

FORMATS = """
check(AF_VSOCK, 0, (VMADDR_CID_ANY, 7), pack("=2xII4x", 7, 2**32 - 1))
check(AF_NETLINK, 0, (5, 6), pack("=2xII", 5, 6))
check(AF_CAN, CAN_RAW, ("",), bytes(22))
check(AF_CAN, CAN_BCM, ("lo",), pack("=2xi16x", if_nametoindex("lo")))
check(AF_CAN, CAN_ISOTP, ("", 0x123, CAN_EFF_FLAG), pack("=2xiII8x", 0, 0x123, 2**31))
check(AF_TIPC, 0, (TIPC_ADDR_NAMESEQ, 2000, 1, 9, TIPC_NODE_SCOPE), pack("=bb3I", 1, 3, 2000, 1, 9))
check(AF_TIPC, 0, (TIPC_ADDR_NAME, 2000, 4, 0), pack("=bb3I", 2, 2, 2000, 4, 0), (2, 2000, 4, 4, 2))
check(AF_TIPC, 0, (TIPC_ADDR_ID, 8, 9, 0, 2), pack("=bb3I", 3, 2, 9, 8, 0))
check(AF_ALG, 0, ("hash", "sha256", 1, 2), pack("=14sII64s", b"hash", 1, 2, b"sha256"))
print("done")
"""

REFUSALS = """
print(refusal(AF_VSOCK, 0, (1,)), refusal(AF_CAN, CAN_ISOTP, ("",)), refusal(AF_CAN, 99, ("",)))
print(refusal(AF_TIPC, 0, (9, 0, 0, 0)), refusal(AF_ALG, 0, ("hash", "x" * 64)))
print(refusal(AF_CAN, CAN_RAW, ("no such bus",)), refusal(AF_X25, 0, ()))
"""

CIPHER = """
with posing_as(AF_ALG) as own:
    own.sendmsg_afalg([b"text"], op=ALG_OP_ENCRYPT, iv=b"abcd", assoclen=5)
print(far.recv(200) == pack("=QiiI4x", 20, SOL_ALG, ALG_SET_OP, 1)
    + pack("=QiiI4s", 24, SOL_ALG, ALG_SET_IV, 4, b"abcd")
    + pack("=QiiI4x", 20, SOL_ALG, ALG_SET_AEAD_ASSOCLEN, 5))
"""


class Addresses(LauncherTest):
    def run_mocked(self, source):
        return self.krait("-c", PRELUDE + source, LD_PRELOAD=FIXTURES / "address_mock.so")

    def test_both_ways(self):
        self.assert_prints(self.run_mocked(FORMATS), "done\n")

    def test_refusals(self):
        expected = "TypeError TypeError OSError\nTypeError ValueError\nOSError OSError\n"
        self.assert_prints(self.run_mocked(REFUSALS), expected)

    def test_parameters_of_a_cipher(self):
        self.assert_prints(self.run_mocked(CIPHER), "True\n")
