package dev.kpart.internal.policy;

import dev.kpart.internal.report.FindingCode;

/** What a policy adds. */
public enum PolicyCode implements FindingCode {
  POLICY_BROKEN("A topic breaks a rule of the policy; the subject names the rule."),
  POLICY_UNUSED("An entry of the policy applies to no topic, or a rule of it was not checked.");

  private final String meaning;

  PolicyCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
