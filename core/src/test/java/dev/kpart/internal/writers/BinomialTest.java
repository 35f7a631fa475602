package dev.kpart.internal.writers;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinomialTest {
  @ParameterizedTest
  @CsvSource({"9,9,0.0833", "7,10,0.25", "40,50,0.5", "260,2000,0.0833"})
  void theBoundIsCloseToTheExactSum(int successes, int trials, double chance) {
    double term = Math.pow(1 - chance, trials);
    double exact = 0;
    for (int k = 1; k <= trials; k++) {
      term *= (trials - k + 1.0) / k * chance / (1 - chance);
      exact += k >= successes ? term : 0;
    }
    assertThat(Binomial.tail(successes, trials, chance) / exact).isBetween(0.99, 1.05);
  }

  @Test
  void whatLuckExplainsIsNoSurprise() {
    assertThat(Binomial.tail(5, 10, 0.5)).isEqualTo(1);
    assertThat(Binomial.tail(10, 10, 1)).isEqualTo(1);
  }
}
