"""The child process in which student code runs, and all that confines it.

The inputs are requests on standard input, and the outputs are messages on standard output. Read
main.py first, and then confinement.py. The instructor's guide says what the layers do not prevent.

    main.py         the main loop, and what happens when a module is imported late
    fork_server.py  forks a child for each session, when a class is graded
    read_policy.py  decides what may be read
    confinement.py  drops root's privileges, and applies the next layers in order
    landlock.py     on Linux, gives up files, TCP and signals to other processes
    seccomp.py      on Linux, gives up the system calls that Landlock does not cover
    libc.py         calls the C library for those two
    audit_hook.py   on every system, refuses the same operations with a message for the student
    watchdog.py     limits CPU time and memory
    plots.py        lets Matplotlib work without drawing

The rules on imports in runtime/__init__.py apply here too.
"""
