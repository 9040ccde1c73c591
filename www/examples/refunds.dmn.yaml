# An invented policy. Edit a cell to see
# which claims would go another way.
id: refunds
version: "2"
hit_policy: FIRST
inputs:
  - name: reason
    expression: claim.reason
    type: string
  - name: days
    expression: order.days
    type: number
  - name: share
    expression: claim.amount / order.total
    type: number
outputs:
  - name: action
    type: string
    values: [decline, review, refund]
rules:
  - when: { share: "> 1" }
    then: { action: review }
    annotation: More is claimed than was paid
  - when:
      reason: '["damaged", "wrong item"]'
      days: "<= 90"
    then: { action: refund }
    annotation: Our fault
  - when:
      reason: '"changed mind"'
      days: "<= 30"
    then: { action: refund }
    annotation: The cooling-off period
  - when:
      reason: '"changed mind"'
      days: "> 45"
    then: { action: decline }
    annotation: Too late
  - when:
      reason: '"late"'
      share: "<= 0.2"
    then: { action: refund }
    annotation: A small goodwill refund
default: { action: review }
