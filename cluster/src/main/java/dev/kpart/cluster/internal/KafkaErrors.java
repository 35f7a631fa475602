package dev.kpart.cluster.internal;

import dev.kpart.cluster.internal.PortProbe.Answer;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.security.auth.login.LoginException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.jspecify.annotations.Nullable;

/** Turns Kafka's exceptions into one sentence with the cause and the next step, and no secret. */
public final class KafkaErrors {
  /** No step to take, since a profile may hold them just as well as a flag. */
  private static final String WHERE = " in the client properties.";

  private final ClientSettings settings;

  KafkaErrors(ClientSettings settings) {
    this.settings = settings;
  }

  /** Explains a failed call; {@code what} completes "Cannot ...". */
  RuntimeException ofCall(String what, Throwable failure) {
    List<Throwable> chain = chain(failure);
    for (Throwable cause : chain) {
      if (cause instanceof BadInputException || cause instanceof IncompleteException) {
        return (RuntimeException) cause;
      }
      if (cause instanceof InvalidTopicException) {
        return new BadInputException(
            "Cannot " + what + ": a topic's name has only letters, digits, '.', '_' and '-'.");
      }
      CharSequence known = reason(cause);
      if (known != null) {
        return new IncompleteException(Prose.of("Cannot %s: %s", what, known), failure);
      }
    }
    return new IncompleteException(
        "Cannot " + what + ": " + quote(last(chain)) + "; check the cluster and try again.",
        failure);
  }

  /** Explains a client that could not be made. The cause is dropped: it may quote a secret. */
  RuntimeException ofProperties(Throwable failure) {
    List<Throwable> chain = chain(failure);
    String all = chain.stream().map(Throwable::getMessage).toList().toString();
    Throwable root = last(chain);
    if (all.contains("No resolvable bootstrap urls")) {
      return new IncompleteException(unreachable(Answer.UNKNOWN_HOST));
    }
    if (root instanceof ClassNotFoundException absent
        && settings.loginClasses().stream()
            .anyMatch(name -> !name.startsWith("org.apache.kafka."))) {
      return LoginPlugins.missing(quote(absent));
    }
    // Kafka passes on what an issuer said only as the text of a stack trace.
    if (root instanceof LoginException && all.contains("JwtRetriever")) {
      return new IncompleteException(
          "The OAuth login got no token (%s); check sasl.oauthbearer.token.endpoint.url, the client id and the secret."
              .formatted(quote(root).replaceAll("\\S+Exception: ", "")));
    }
    if (all.contains("JAAS") || all.contains("LoginModule") || all.contains("Login module")) {
      return new BadInputException(
          "sasl.jaas.config is missing or not valid; it takes a login module's class, then:"
              + " required username=\"...\" password=\"...\";");
    }
    if (root instanceof FileSystemException file) {
      return new BadInputException(
          "Cannot read " + file.getFile() + ", which a client property names; check its path.");
    }

    if (!(root instanceof ConfigException) && all.contains("keystore")) {
      return new BadInputException(
          "Cannot open the TLS key store or trust store; check its password and type"
              + " (ssl.keystore.* and ssl.truststore.*).");
    }
    return new BadInputException(
        "The client properties are not valid: " + quote(root) + "; correct them.");
  }

  /** The mistake in security.protocol that the port's answer proves, if any. */
  Optional<String> mismatch(Answer answer) {
    String protocol = settings.protocol();
    boolean tls = protocol.endsWith("SSL");
    String port = firstAddress();
    if (answer == Answer.TLS && !tls) {
      return Optional.of(
          port
              + " expects TLS; set security.protocol="
              + (protocol.startsWith("SASL") ? "SASL_SSL" : "SSL (or SASL_SSL)")
              + WHERE);
    }
    if (answer == Answer.SASL && !protocol.equals("SASL_PLAINTEXT")) {
      return Optional.of(
          port
              + " expects SASL without TLS; set security.protocol=SASL_PLAINTEXT, sasl.mechanism"
              + " and sasl.jaas.config"
              + WHERE);
    }
    if (answer == Answer.PLAIN && tls) {
      return Optional.of(
          port + " does not use TLS; use the broker's TLS port, or security.protocol=PLAINTEXT.");
    }
    return Optional.empty();
  }

  /** Why a cluster whose first address gave this answer never answered the client. */
  String unreachable(Answer answer) {
    String port = firstAddress();
    String silence = "No answer from " + settings.bootstrapServers() + " within " + timeout();
    String advertised = "check that the brokers' advertised.listeners can be reached from here.";
    return switch (answer) {
      case UNKNOWN_HOST -> "Cannot resolve the host of " + port + "; check the address.";
      case REFUSED ->
          "No answer from "
              + settings.bootstrapServers()
              + " (connection refused); check the address and that the broker is up.";
      case SILENT -> silence + "; check the address, the network and security.protocol.";
      case NOT_KAFKA -> port + " answers, but not as a Kafka broker; check the port.";
      case TLS ->
          silence
              + ", though it speaks TLS; it may need security.protocol=SASL_SSL or a client"
              + " certificate, or else "
              + advertised;
      case SASL, PLAIN -> silence + ", though it is a Kafka broker; " + advertised;
    };
  }

  String firstAddress() {
    return settings.addresses().get(0);
  }

  private @Nullable CharSequence reason(Throwable e) {
    if (e instanceof SaslAuthenticationException) {
      return loginReason(e);
    } else if (e instanceof UnsupportedSaslMechanismException) {
      return quote(e) + "; set sasl.mechanism to one of those.";
    } else if (e instanceof IllegalSaslStateException) {
      return "this port does not use SASL; use the broker's SASL port, or change"
          + " security.protocol.";
    } else if (e instanceof SslAuthenticationException) {
      return tlsReason(e);
    } else if (e instanceof TopicAuthorizationException) {
      return "permission denied on the topic, or it does not exist; check its name and this"
          + " principal's ACLs (reading needs Read).";
    } else if (e instanceof GroupAuthorizationException) {
      return "permission denied on the group; check this principal's ACLs.";
    } else if (e instanceof AuthorizationException) {
      return "permission denied (" + quote(e) + "); check this principal's ACLs.";
    } else if (e instanceof ThrottlingQuotaExceededException) {
      return Prose.of(
          "%s; raise this client's quota, or use another with %s.",
          quote(e), Flag.COMMAND_PROPERTY.to("client.id=NAME"));
    } else if (e instanceof OffsetOutOfRangeException range) {
      return Prose.of(
          "records of %s were deleted before they were read, by retention or truncation; run it"
              + " again, with %s if the oldest records keep expiring.",
          Words.list(range.partitions().stream().map(String::valueOf).sorted().toList(), 3),
          Flag.SINCE);
    } else if (e instanceof TimeoutException
        || e instanceof java.util.concurrent.TimeoutException) {
      return Prose.of(
          "the cluster made no progress for %s; check that its brokers are up and reachable, or"
              + " %s.",
          timeout(), Flag.TIMEOUT.after("raise"));
    }
    return CodecLibraries.whyUnusable(e).orElse(null);
  }

  private String loginReason(Throwable e) {
    return switch (settings.mechanism()) {
      case "OAUTHBEARER" ->
          "the broker refused the token (%s); check its scope, audience and extensions."
              .formatted(quote(e));
      case "AWS_MSK_IAM" ->
          e.getCause() == null
              ? "the broker refused the login (%s); check that the identity's IAM policy allows kafka-cluster:Connect."
                  .formatted(quote(e))
              : "the login could not be signed; check the AWS credentials and region, as in"
                  + " AWS_PROFILE and AWS_REGION.";
      default ->
          "the broker refused the login; check the user name and password in sasl.jaas.config, or"
              + " sasl.username and sasl.password.";
    };
  }

  private String tlsReason(Throwable e) {
    List<Throwable> chain = chain(e);
    if (chain.toString().contains("PKIX")) {
      return "the broker's TLS certificate is not trusted ("
          + quote(last(chain))
          + "); set ssl.truststore.location or ssl.ca.location"
          + WHERE;
    }
    return "the TLS handshake failed ("
        + quote(last(chain))
        + "); check the host name against the broker's certificate, and ssl.keystore.location if"
        + " it wants one from the client.";
  }

  private String timeout() {
    return Words.duration(settings.timeout().toMillis());
  }

  String quote(Throwable e) {
    String message = e.getMessage() == null ? e.getClass().getSimpleName() : e.getMessage();
    return settings.redact(message).lines().findFirst().orElse("").replaceFirst("[.\\s]+$", "");
  }

  /** Returns whether a failure, or any of its causes, is of this kind. */
  public static boolean isCausedBy(Throwable failure, Class<? extends KafkaException> kind) {
    return chain(failure).stream().anyMatch(kind::isInstance);
  }

  private static List<Throwable> chain(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable e = failure; e != null; e = e.getCause()) {
      chain.add(e);
    }
    return chain;
  }

  private static Throwable last(List<Throwable> chain) {
    return chain.get(chain.size() - 1);
  }
}
