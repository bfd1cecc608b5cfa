$ASSERTS
_ASSERT 1, "not this"
_ASSERT 1 = 2, "sizes differ"
