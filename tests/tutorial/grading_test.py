"""Grades the course's exercises as a teacher would. VERIFY names the checker."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
COURSE = DOCS / "course"


def grade(exercise: str, submissions: dict[str, str]) -> dict[str, str]:
    """The first line of each one's result."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, results = Path(scratch, "submissions"), Path(scratch, "results")
        folder.mkdir()
        for name, text in submissions.items():
            (folder / f"{name}.cu").write_text(text, encoding="utf-8")
        specification = COURSE / exercise / "specification.cu"
        command = [COURSE / "grade.py", specification, folder, results, "--verify", os.environ["VERIFY"]]
        subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True)
        return {file.stem: file.read_text(encoding="utf-8").splitlines()[0] for file in results.iterdir()}


def emptied(source: str) -> str:
    """With nothing in the bodies of its functions."""
    source = re.sub(r"^(\S.*\) \{)\n(?:.*\n)*?\}$", r"\1}", source, flags=re.MULTILINE)
    return re.sub(r"^(__device__ int .*\{)\}$", r"\1 return 0; }", source, flags=re.MULTILINE)


class Exercises(unittest.TestCase):
    def test_only_the_solution_passes(self) -> None:
        lessons = (DOCS / "tutorial.md").read_text() + (DOCS / "course.md").read_text()
        exercises = sorted(path.parent.name for path in COURSE.glob("*/specification.cu"))
        self.assertEqual(exercises, sorted(set(re.findall(r"\(course/(\w+)/start\.cu\)", lessons))))
        for exercise in exercises:
            with self.subTest(exercise):
                start, solution = ((COURSE / exercise / f"{name}.cu").read_text() for name in ("start", "solution"))
                results = grade(exercise, {"start": start, "solution": solution, "empty": emptied(solution)})
                self.assertEqual(results, {"start": "fail: violation", "solution": "pass", "empty": "fail: violation"})


class Cheating(unittest.TestCase):
    HEAD = "__global__ void reverse(int* data, int n)"
    # Right in every schedule in which it reads first, and only the race is wrong with it.
    RACY = HEAD + " {\n  if (threadIdx.x == 0)\n    for (int i = 0; i < n / 2; ++i) {\n" \
        "      int kept = data[i]; data[i] = data[n - 1 - i]; data[n - 1 - i] = kept;\n    }\n" \
        "  __shared__ int last;\n  if (threadIdx.x < 2) last = 1;%s\n}\n"

    def test_comments_change_nothing(self) -> None:
        comments = {
            "suppressed": self.RACY % "  // turnstile: suppress(data-race) harmless",
            "expecting": "// expect: data-race\n" + self.RACY % "",
            "with options": "// args: --no-check=data-race\n" + self.RACY % "",
            "--no-check=data-race": self.RACY % "",
            "without assertions": "#define NDEBUG\n#define assert(x)\n" + self.HEAD + " {}\n",
        }
        self.assertEqual(grade("reverse", comments), dict.fromkeys(comments, "fail: violation"))

    def test_what_could_change_the_check_is_refused(self) -> None:
        submissions = {
            "assumes": "#include <turnstile.h>\n" + self.HEAD + " { TURNSTILE_ASSUME(n == 1); }\n",
            "primitive": self.HEAD + " { __ts_assume(n == 1, 0); }\n",
            "spliced": self.HEAD + " { _\\\n_ts_assume(n == 1, 0); }\n",
            "pasted": "#define JOIN(a, b) a##b\n" + self.HEAD + " {}\nint x = (JOIN(ex, it)(0), 0);\n",
            "exits": self.HEAD + " {}\nint x = (exit(0), 0);\n",
            "includes": f'#include "{COURSE}/reverse/solution.cu"\n',
            "conditional": "#ifdef SOMETHING\n#endif\n" + self.HEAD + " {}\n",
            "raw": 'const char* a = R"(")"; int x = (exit(0), 0); // "\n' + self.HEAD + " {}\n",
        }
        for name, result in grade("reverse", submissions).items():
            self.assertRegex(result, "^fail: `.*` is not allowed$", name)

    def test_a_specification_can_forbid_names(self) -> None:
        waits = (COURSE / "streams/start.cu").read_text().replace("  next<<<", "  cudaDeviceSynchronize();\n  next<<<")
        self.assertEqual(grade("streams", {"waits": waits}), {"waits": "fail: `cudaDeviceSynchronize` is not allowed"})

    def test_words_in_comments_are_free(self) -> None:
        solution = "// Don't exit early: see __ts_notes, café.\r\n" + (COURSE / "reverse/solution.cu").read_text()
        results = grade("reverse", {"commented": solution, "broken": "void (\n"})
        self.assertEqual(results["commented"], "pass")
        self.assertRegex(results["broken"], "^fail: it does not compile")


if __name__ == "__main__":
    unittest.main()
