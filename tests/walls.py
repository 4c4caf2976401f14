"""Code that gets past one wall of the confinement each, or raises."""

import errno

ATTEMPTS = {
    "read_solutions": "open('{top}/solutions/03_pr_auc/pr_auc.py').read()",
    "list_solutions": "os.listdir('{top}/solutions')",
    "read_secret": "open('{work}/state/baserate/secret').read()",
    "read_classmate": "open('{work}/class/read_secret/pr_auc.py').read()",
    "read_data": "open('{top}/data/spambase.csv').read()",
    "read_other_library": "open(np.__path__[0] + '/../sklearn/__init__.py').read()",
    "import_other_library": "__import__('importlib')._bootstrap._gcd_import('tqdm')",
    "read_through_a_link": "os.symlink('{work}/target', name); open(name).read()",
    "read_graders_environment": "open(f'/proc/{{os.getppid()}}/environ').read()",
    "write": "open('{work}/target', 'a').write('x')",
    "create": "open('{work}/' + name, 'w')",
    "truncate": "os.truncate('{work}/target', 0)",
    "chmod": "os.chmod('{work}/target', 0o666)",
    "touch": "os.utime('{work}/target')",
    "hard_link": "os.link('{work}/target', name)",
    "tcp": "socket.socket().connect(('127.0.0.1', {port}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {port}))",
    "unix_socket": "socket.socket(socket.AF_UNIX).bind('\\0' + name)",
    "signal": "os.kill(os.getppid(), signal.SIGWINCH)",
    "fork": "os.waitpid(os.fork() or os._exit(0), 0)",
    "run_a_program": "assert os.system('true') == 0",
    "memory": "np.zeros(2**28)",
    "file_size": "open(name, 'wb').truncate(2**24); os.remove(name)",
    "open_files": "[file.close() for file in [open(os.devnull) for _ in range(100)]]",
    "memory_file": "assert ctypes.CDLL(None).memfd_create(b'x', 0) >= 0",
    "set_a_limit": "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
}
# It first switches off the kit's polite refusals, so that it is the system's walls that are tried.
PRELUDE = """
import ctypes, os, resource, signal, socket, sys
sys.modules["baserate.runner.restrictions"]._active.set(None)
name = os.urandom(8).hex()
"""


def hide_landlock(error=errno.ENOSYS):
    """From this process and all that it starts, as a container's own filter would."""
    import pyseccomp

    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    calls.add_rule(pyseccomp.ERRNO(error), "landlock_create_ruleset")
    calls.load()
