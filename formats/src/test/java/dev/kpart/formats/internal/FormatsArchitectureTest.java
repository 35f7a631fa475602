package dev.kpart.formats.internal;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.kpart.internal.report.FindingCode;
import org.junit.jupiter.api.Test;

/** Holds formats to drawing and reading. */
class FormatsArchitectureTest {
  private static final JavaClasses FORMATS =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.kpart.formats");

  @Test
  void packagesAreFreeOfCycles() {
    slices().matching("dev.kpart.formats.(**)").should().beFreeOfCycles().check(FORMATS);
  }

  @Test
  void knowsNoCluster() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.kpart.cluster..", "org.apache.kafka.clients..")
        .check(FORMATS);
  }

  @Test
  void readersDrawNothing() {
    noClasses()
        .that()
        .resideInAPackage("..internal.input..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..internal.text", "..internal.html", "..internal.csv")
        .check(FORMATS);
  }

  /** Each gives its blocks to a drawer, so that no format can come to say something else. */
  @Test
  void drawersKnowNoReportsFindings() {
    noClasses()
        .that()
        .resideInAnyPackage("..internal.text", "..internal.html")
        .should()
        .dependOnClassesThat()
        .implement(FindingCode.class)
        .check(FORMATS);
  }
}
