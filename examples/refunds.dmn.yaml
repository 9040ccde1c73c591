# An invented refund policy.
id: refunds
version: 2031-04-02.1
hit_policy: FIRST
inputs:
- {name: reason, expression: claim.reason, type: string}
- {name: age, expression: claim.made - order.delivered, type: days}
- {name: share, expression: claim.amount / order.total, type: number}
outputs:
- {name: action, type: string, values: [decline, review, refund]}
rules:
- when: {share: '> 1'}
  then: {action: review}
  annotation: More is claimed than was paid
- when: {reason: '["damaged", "wrong item"]', age: '[0..90]'}
  then: {action: refund}
  annotation: Our fault, within 90 days
- when: {reason: '"changed mind"', age: '[0..14]'}
  then: {action: refund}
  annotation: The cooling-off period
- when: {reason: '"changed mind"', age: '> 14'}
  then: {action: decline}
  annotation: Too late to change one's mind
default: {action: review}
