name: on-call
description: For whoever carries the pager this week.
skills:
  - incident-report
  - "@shipping"
instruction: Give times in UTC. Say what is known, and mark what is only suspected.
