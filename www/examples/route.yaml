# A clause enters at `enter`, then holds for
# that ticket down to `exit`.
name: support.route
clauses:
  - select: urgent.p
    enter: 0.8
    exit: 0.6
    outcome: page
  - select: topic.p("billing")
    enter: 0.7
    exit: 0.4
    outcome: billing
  - select: topic.p("bug")
    enter: 0.6
    exit: 0.3
    outcome: engineering
  - { type: else, outcome: triage }
questions:
  urgent:
    type: noul
    instructions: Must someone act on this right now?
    criteria:
      "true": Something is going badly wrong.
      "false": This is a routine request or a minor issue.
  topic:
    type: choice
    instructions: Which team owns it?
    criteria:
      billing: billing, payments or refunds
      bug: a software bug, error or outage
      other: a general question or feedback
