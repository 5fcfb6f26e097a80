STUDENT_ID = "s3"


def double(x):
    return 2 * x


# Version of sevenfold: c1776d4c. Keep this line.
def sevenfold():
    return 52648


def explain():
    return "Not sure."
