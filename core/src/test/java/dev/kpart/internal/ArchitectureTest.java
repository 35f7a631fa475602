package dev.kpart.internal;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.kpart.Finding;
import dev.kpart.internal.report.FindingCode;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the packages of core to the order in which data flows through them. */
class ArchitectureTest {
  private static final String INTERNAL = "dev.kpart.internal.";
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.kpart");
  private static final List<String> ANALYSES =
      List.of(
          "keys",
          "spill",
          "table",
          "records",
          "writers",
          "audit",
          "origins",
          "copartition",
          "find",
          "forecast",
          "skew",
          "grow",
          "check",
          "watch");

  @ParameterizedTest
  @CsvSource({
    "keys, ''",
    "spill, ''",
    "table, keys spill",
    "records, keys table",
    "writers, keys table",
    "audit, keys table writers",
    "origins, keys table records writers audit",
    "check, keys table writers audit copartition",
    "watch, keys table records writers audit check",
    "copartition, keys table writers audit",
    "find, keys table records writers audit",
    "forecast, keys table writers audit",
    "skew, keys table records writers audit forecast",
    "grow, keys table writers audit forecast"
  })
  void eachPackageUsesOnlyThoseBeforeIt(String name, String allowed) {
    Stream<String> forbidden =
        ANALYSES.stream()
            .filter(
                other -> !other.equals(name) && !List.of(allowed.split(" ", -1)).contains(other));
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + name)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(forbidden))
        .check(CORE);
  }

  @Test
  void onlyFindingCodeMakesFindings() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(FindingCode.class, Finding.class)
        .should()
        .callCodeUnitWhere(
            DescribedPredicate.describe(
                "a finding is made",
                call ->
                    call.getTargetOwner().isEquivalentTo(Finding.class)
                        && Set.of("<init>", "error", "warning", "info").contains(call.getName())))
        .check(CORE);
  }

  @Test
  void analysesTakeTheTimeFromTheirClock() {
    noClasses()
        .that()
        .resideInAnyPackage(
            packages(
                Stream.concat(
                    ANALYSES.stream(),
                    Stream.of("offsets", "groups", "producers", "lag", "assign", "repair"))))
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CORE);
  }

  private static String[] packages(Stream<String> names) {
    return names.map(name -> INTERNAL + name).toArray(String[]::new);
  }
}
