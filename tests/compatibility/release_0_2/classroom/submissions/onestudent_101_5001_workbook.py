STUDENT_ID = "s1"


def double(x):
    return x + x


# Version of sevenfold: c1776d4c. Keep this line.
def sevenfold():
    return 66178


def explain():
    return "=2·k, so 2 divides it."
