"""The code that runs in the same interpreter as the student's, under either runner.

The inputs are a job and requests, and the outputs are replies, all as JSON. Read protocol.py first,
and then worker.py.

    protocol.py        the types of the job, the requests, the replies and the messages
    worker.py          serves the three requests: load, call and tool
    program.py         the student's files, and the functions that they define
    loading.py         executes those files, one statement at a time
    bindings.py        the globals that a later statement rebinds, and their earlier values
    dependencies.py    finds the exercises that a function calls, and substitutes references
    calls.py           calls a function on one case
    exception_info.py  describes an exception, its stack frames and their variables
    access_policy.py   tells student code from trusted code, and denies it access
    imports.py         restricts imports to the allowed modules
    withheld.py        keeps the withheld functions from student code
    virtual_files.py   restricts `open` to the assignment's files
    determinism.py     random numbers and clocks that are the same in every run

A child process starts for every student, so these modules avoid slow imports such as typing and
dataclasses. That is why they define TYPE_CHECKING themselves, and import protocol.py only under it.
An import after the sandbox is locked may restart the child, so they do not use __lazy_modules__.
"""
