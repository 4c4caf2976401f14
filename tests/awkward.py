"""Answers and uploads that trouble Windows."""

from support import edited

PRINTS = 'print("qiymət ✓")\nreturn 9'
WAITS = {
    "sleep": "import time; time.sleep(100)",
    "event": "import threading; threading.Event().wait()",
    "lock": "import threading; lock = threading.Lock(); lock.acquire(); lock.acquire()",
    "inside_python": "sum(range(10**11))",
    "loop": "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
}
# A right answer, which works only if each of its helpers is still found under its own name.
AWKWARD_FILES = {
    "pr_auc.py": edited("pr_auc", "np.mean(y_true)", "share(y_true)") + "\nfrom aux import share\n",
    "aux.py": "from Tools import share\n",
    "Tools.py": "from tools import mean as share\n",
    "tools.py": "from con.more import mean\n",
    "con/more.py": "from numpy import mean\n",
    "Q:1 <draft>?.png": "",
    "plots. /nul": "",
    "図" * 100 + ".png": "",
    f"{'a long folder name/' * 20}plot.png": "",
}
