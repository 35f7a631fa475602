# For 'promtool test rules'.
rule_files:
  - ../../cli/src/dist/monitoring/kpart-alerts.yml
tests:
  - name: a healthy watch raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="kpart"}', values: 1x20}
      - {series: 'kpart_watch_topics', values: 1x20}
      - {series: 'kpart_watch_read_timestamp_seconds{topic="orders"}', values: 0+60x20}
      - {series: 'kpart_finding{topic="orders",code="hot-key",severity="warning"}', values: 1x2 stale}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 15m, exp_samples: []}
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 2m, exp_samples: []}
  - name: an error fires at once, and the others after five minutes
    interval: 1m
    input_series:
      - {series: 'up{job="kpart"}', values: 0x20}
      - {series: 'kpart_watch_read_timestamp_seconds{topic="orders"}', values: 0x20}
      - {series: 'kpart_finding{topic="orders",code="mixed-schemes",severity="error"}', values: 1x20}
      - {series: 'kpart_finding{topic="orders",code="hot-key",severity="warning"}', values: 1x20}
      - {series: 'kpart_finding{topic="orders",code="watch-gap",severity="warning"}', values: 1x20}
      - {series: 'kpart_finding{topic="orders",code="out-of-sequence",severity="error"}', values: 1x20}
      - {series: 'kpart_finding{topic="orders",code="policy-broken",severity="error",owner="pay"}', values: 1x20}
      - {series: 'kpart_finding{topic="refunds",code="topic-gone",severity="warning"}', values: 1x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples:
          - {labels: '{alertname="KafkaKeysMisplaced"}', value: 1}
          - {labels: '{alertname="KpartWatchGap"}', value: 1}
          - {labels: '{alertname="KafkaRecordsOutOfOrder"}', value: 1}
          - {labels: '{alertname="KpartTopicGone"}', value: 1}
          - {labels: '{alertname="KafkaPolicyBroken"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples:
          - {labels: '{alertname="KafkaKeysMisplaced"}', value: 1}
          - {labels: '{alertname="KafkaKeysSuspect"}', value: 1}
          - {labels: '{alertname="KpartWatchBlind"}', value: 1}
          - {labels: '{alertname="KpartWatchGap"}', value: 1}
          - {labels: '{alertname="KafkaRecordsOutOfOrder"}', value: 1}
          - {labels: '{alertname="KpartTopicGone"}', value: 1}
          - {labels: '{alertname="KafkaPolicyBroken"}', value: 1}
          - {labels: '{alertname="KpartWatchDown"}', value: 1}
