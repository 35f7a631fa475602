package dev.kpart.cluster.internal;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

/** Holds cluster to observing and acting, with one place for each question to Kafka. */
class ClusterArchitectureTest {
  private static final JavaClasses CLUSTER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.kpart.cluster");

  /** The parts of the migration count as one. */
  @Test
  void packagesAreFreeOfCycles() {
    slices().matching("dev.kpart.cluster.internal.(*)..").should().beFreeOfCycles().check(CLUSTER);
  }

  @Test
  void laysNothingOutAndPrintsNothing() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "dev\\.kpart\\.(formats\\..*|internal\\..*Layout(?<!KeyLayout))|java\\.io\\.Print(Stream|Writer)")
        .check(CLUSTER);
  }

  @Test
  void onlyOffsetListerListsOffsets() {
    onlyTheseCall("listOffsets", "OffsetLister");
  }

  /** A growth asks only what this principal may do to a group. */
  @Test
  void onlyGroupObserverDescribesGroups() {
    onlyTheseCall("describe\\w*Groups", "GroupDescriber|GrowthPermissions");
    noClasses()
        .that()
        .haveNameNotMatching(named("GroupObserver|GroupDescriber"))
        .should()
        .dependOnClassesThat()
        .haveSimpleName("GroupDescriber")
        .check(CLUSTER);
  }

  /** Otherwise the consumer would be no fallback under another version of kafka-clients. */
  @Test
  void onlyTheBatchReaderSpeaksKafkasProtocol() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.kpart.cluster.internal.batches")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org\\.apache\\.kafka\\.(common\\.(requests|network|record\\.internal)\\..*|common\\.message\\.(Fetch|Metadata).*|clients\\.(NetworkClient|ClientUtils|Metadata).*)")
        .check(CLUSTER);
  }

  private static void onlyTheseCall(String adminMethods, String classes) {
    noClasses()
        .that()
        .haveNameNotMatching(named(classes))
        .should()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "Admin." + adminMethods + " is used",
                access ->
                    access.getTargetOwner().isAssignableTo(Admin.class)
                        && access.getName().matches(adminMethods)))
        .check(CLUSTER);
  }

  private static String named(String classes) {
    return ".*\\.(" + classes + ")(\\$.*)?";
  }
}
