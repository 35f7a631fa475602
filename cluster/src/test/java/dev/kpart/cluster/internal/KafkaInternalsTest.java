package dev.kpart.cluster.internal;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class KafkaInternalsTest {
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
        .check(
            new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.kpart.cluster"));
  }
}
