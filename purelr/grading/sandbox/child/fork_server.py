"""Fork a copy of this process for each session that the parent asks for.

Standard input is a Unix socket. Each request and each reply is one integer:

    0, with two descriptors  fork a child with those as its standard streams; the reply is its pid
    a pid                    wait for that child to exit; the reply is its exit status
"""

import _socket
import os
import struct
import sys

from .watchdog import signal

NUMBER, DESCRIPTOR_PAIR = struct.Struct("i"), struct.Struct("2i")
STDIN_FD = 0


def serve_fork_requests() -> None:
    """Return only in a forked child. The server exits when the parent closes the socket."""
    assert sys.platform != "win32"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    connection = _socket.socket(fileno=STDIN_FD)
    while True:
        request, ancillary_data, _, _ = connection.recvmsg(
            NUMBER.size, _socket.CMSG_SPACE(DESCRIPTOR_PAIR.size)
        )
        if not request:
            os._exit(0)
        [pid] = NUMBER.unpack(request)
        if pid:
            connection.send(NUMBER.pack(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])))
            continue
        descriptors = DESCRIPTOR_PAIR.unpack(ancillary_data[0][2])
        pid = os.fork()
        for target, descriptor in enumerate(descriptors):
            if not pid:
                os.dup2(descriptor, target)  # this also closes the child's copy of the socket
            os.close(descriptor)
        if not pid:
            connection.detach()
            return
        connection.send(NUMBER.pack(pid))
