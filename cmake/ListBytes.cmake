# Writes the bytes of the file FROM to the file TO, as an array's initialiser.
file(READ ${FROM} digits HEX)
string(REGEX REPLACE ".." "0x\\0," bytes "${digits}")
file(WRITE ${TO} "${bytes}\n")
