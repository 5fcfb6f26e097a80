STUDENT_ID = "s2"


def double(x):
    return x * x


# Version of sevenfold: c1776d4c. Keep this line.
def sevenfold():
    return 26236


def explain():
    return "It makes pairs, with none left."
