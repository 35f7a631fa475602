# Alert rules for 'kpart watch'. They expect its scrape job to be called kpart.
groups:
  - name: kpart
    rules:
      - alert: KafkaKeysMisplaced
        expr: kpart_finding{severity="error", code!~"out-of-sequence|policy-broken"} == 1
        labels:
          severity: critical
        annotations:
          summary: "Keys of {{ $labels.topic }} are losing their order: {{ $labels.code }}"
          description: "The watch's log names the producer. Then run: kpart audit -t {{ $labels.topic }} --all-groups"
      - alert: KafkaRecordsOutOfOrder
        expr: kpart_finding{severity="error", code="out-of-sequence"} == 1
        labels:
          severity: critical
        annotations:
          summary: "Records of {{ $labels.topic }} are out of order within their keys"
          description: "The watch's log names the cause and the producers. 'kpart audit --sequence' counts the keys."
      - alert: KafkaPolicyBroken
        expr: kpart_finding{code="policy-broken"} == 1
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.topic }} breaks a rule of the policy"
          description: "The watch's log names the rule and its line."
      - alert: KafkaKeysSuspect
        expr: kpart_finding{severity="warning", code!~"unreadable|watch-behind|watch-gap|topic-gone"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.topic }} has had {{ $labels.code }} for five minutes"
      - alert: KpartWatchBlind
        expr: time() - kpart_watch_read_timestamp_seconds > 300
        labels:
          severity: warning
        annotations:
          summary: "kpart has not caught up with {{ $labels.topic }} for five minutes"
      - alert: KpartWatchGap
        expr: kpart_finding{code="watch-gap"} == 1
        labels:
          severity: warning
        annotations:
          summary: "Some records of {{ $labels.topic }} were never judged"
      - alert: KpartTopicGone
        expr: kpart_finding{code="topic-gone"} == 1
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.topic }} was deleted, or may no longer be described"
      - alert: KpartWatchDown
        expr: up{job="kpart"} == 0 or kpart_watch_topics == 0 or absent(up{job="kpart"})
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "kpart watch is not running, or no topic matches its expression"
