package dev.kpart.internal;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.kpart.Finding;
import dev.kpart.internal.report.FindingProse;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds core to its shape: base packages, and on them features that only judge. */
class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.kpart.internal");

  /** Any other package is a feature. */
  private static final String[] BASE =
      Stream.of(
              "",
              ".hash",
              ".keys",
              ".spill",
              ".table",
              ".records",
              ".offsets",
              ".report",
              ".writers",
              ".librdkafka",
              ".properties")
          .map(name -> "dev.kpart.internal" + name)
          .toArray(String[]::new);

  @Test
  void packagesAreFreeOfCycles() {
    slices()
        .matching("dev.kpart.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            DescribedPredicate.alwaysTrue(),
            JavaClass.Predicates.resideOutsideOfPackage("dev.kpart.internal.."))
        .check(CORE);
  }

  @Test
  void theBaseUsesNoFeature() {
    noClasses()
        .that()
        .resideInAnyPackage(BASE)
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAPackage("dev.kpart.internal..")
                .and(JavaClass.Predicates.resideOutsideOfPackages(BASE)))
        .check(CORE);
  }

  @Test
  void featuresAreGivenTheTimeAndTouchNoFile() {
    noClasses()
        .that()
        .resideOutsideOfPackages(BASE)
        .should()
        .callCodeUnitWhere(
            DescribedPredicate.describe(
                "the time is taken or waited for",
                call ->
                    call.getTarget()
                        .getFullName()
                        .matches(
                            "java\\.(lang\\.(System\\.(currentTimeMillis|nanoTime)|Thread\\.sleep)|time\\.(\\w+\\.now|Clock\\.system\\w*))\\(.*")))
        .orShould()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(nio\\.(file|channels)\\..*|net\\..*|io\\.(File|RandomAccessFile).*)")
        .check(CORE);
  }

  @Test
  void onlyFindingCodeMakesFindings() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(FindingProse.class)
        .should()
        .callCodeUnitWhere(
            DescribedPredicate.describe(
                "a finding is made",
                call ->
                    call.getTargetOwner().isEquivalentTo(Finding.class)
                        && Set.of("<init>", "error", "warning", "info").contains(call.getName())))
        .check(CORE);
  }
}
