# An exponent this long is worked through bit by bit, so that Ctrl-C can stop it.
prime = 2**521 - 1
exponent = (prime - 1) * 2**1_000_000 + 5
print(pow(3, exponent, prime), pow(3, -exponent, prime) * 243 % prime, pow(-3, exponent, -prime))
