name: shipping
description: What it takes to get a change out of the door.
skills:
  - migration-review
  - release-notes
instruction: Review any database migration before you write about the release that holds it.
