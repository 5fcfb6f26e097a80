"""Run a student's code under limits, and report what it did. It never decides what is correct.

The inputs are a spec and one student's source files. The outputs are the answers that the files
define, and an outcome for each case. Read runner.py first: it is the interface for other packages.

    runner.py      the Runner protocol, its results and its exceptions
    supervisor.py  restarts a session after an abort, and bounds one student's total CPU time
    job.py         builds the job that a worker is sent
    replies.py     validates what a worker sends back
    process.py     ProcessRunner, which runs the worker in a child process
    launcher.py    starts that process, directly or by forking a server
    windows.py     enforces the limits of that process on Windows
    local.py       LocalRunner, which runs the worker in this interpreter, as in a browser
    child/         the main loop of the child process, and all that confines it
    runtime/       the worker, and all else that runs in the same interpreter as the student's code
"""
