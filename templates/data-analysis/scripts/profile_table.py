#!/usr/bin/env python3
"""Prints a JSON profile of a CSV or TSV file whose first row names the columns."""

import argparse
import csv
import json
import re
import statistics
import sys
from collections import Counter

MISSING = {"", "n/a", "nan", "null"}
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?")


def describe_numbers(numbers):
    summary = {"min": min(numbers), "max": max(numbers), "mean": statistics.fmean(numbers)}
    if len(numbers) > 1:
        low, median, high = statistics.quantiles(numbers, n=4, method="inclusive")
        reach = 1.5 * (high - low)
        outliers = sum(not low - reach <= number <= high + reach for number in numbers)
        summary.update(q1=low, median=median, q3=high, outliers=outliers)
    return summary


def describe_column(name, cells):
    values = [cell.strip() for cell in cells if cell.strip().lower() not in MISSING]
    numbers = [float(value) for value in values if NUMBER.fullmatch(value)]
    counts = Counter(values)
    if not values:
        kind = "empty"
    elif len(numbers) == len(values):
        kind = "number"
    else:
        kind = "mixed" if numbers else "text"
    column = {
        "name": name,
        "kind": kind,
        "missing": len(cells) - len(values),
        "distinct": len(counts),
        "commonest": dict(counts.most_common(5)),
    }
    if kind == "number":
        column.update(describe_numbers(numbers))
    elif kind == "mixed":
        # Figures for the part that parses would mislead, so show what stands in the way.
        column["not_numbers"] = [value for value in counts if not NUMBER.fullmatch(value)][:5]
    return column


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--delimiter", help="by default a tab for .tsv files, else a comma")
    parser.add_argument("--encoding", default="utf-8-sig")
    arguments = parser.parse_args()
    delimiter = arguments.delimiter or ("\t" if arguments.file.lower().endswith(".tsv") else ",")

    try:
        with open(arguments.file, newline="", encoding=arguments.encoding) as file:
            rows = [row for row in csv.reader(file, delimiter=delimiter) if any(cell.strip() for cell in row)]
    except UnicodeError:
        sys.exit(f"{arguments.file} is in another encoding. Name it with --encoding, such as cp1252 or utf-16.")
    except (OSError, LookupError, TypeError, csv.Error) as error:
        sys.exit(f"Cannot read {arguments.file}: {error}")
    if not rows:
        sys.exit(f"{arguments.file} is empty.")

    header, *records = rows
    if len(header) == 1 and not arguments.delimiter and re.search(r"[;\t|]", header[0]):
        sys.exit(f"{arguments.file} seems to use another delimiter. Name it with --delimiter.")
    is_title = len(header) > 1 and not any(name.strip() for name in header[1:])
    if is_title or header[0].startswith("sep="):
        sys.exit(f"The first row of {arguments.file} does not name the columns. Remove it from a copy.")
    whole = [record for record in records if len(record) == len(header)]
    if len(whole) * 2 < len(records):
        sys.exit(f"Most rows of {arguments.file} differ in length from the first. Is there a title above the header?")
    profile = {
        "rows": len(records),
        "repeated_rows": len(records) - len(set(map(tuple, records))),
        "ragged_rows_left_out": len(records) - len(whole),
        "columns": [describe_column(name.strip(), [row[index] for row in whole]) for index, name in enumerate(header)],
    }
    print(json.dumps(profile, indent=2))


if __name__ == "__main__":
    main()
