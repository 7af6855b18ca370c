"""Usage: main.py DRIVER JOBS RESULTS. Calls the driver's `run` on each job."""
import importlib
import json
import logging
import os
import sys


def calls_of(job, skill):
    """The job's calls, with $SKILL filled in."""
    return [
        {"name": call["name"], "input": {key: skill if value == "$SKILL" else value for key, value in call["input"].items()}}
        for call in job["calls"]
    ]


if __name__ == "__main__":
    driver, jobs_file, results_file = sys.argv[1:]
    logging.disable(logging.CRITICAL)
    run = importlib.import_module(driver).run
    results = []
    with open(jobs_file, encoding="utf-8") as source:
        for job in json.load(source):
            os.chdir(job["workingFolder"])
            results.append(run(job))
    with open(results_file, "w", encoding="utf-8") as target:
        json.dump(results, target)
