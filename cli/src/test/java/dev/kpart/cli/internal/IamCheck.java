package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.Provider;
import java.security.Security;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.security.auth.callback.CallbackHandler;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import javax.security.sasl.SaslServerFactory;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/**
 * A broker's side of AWS_MSK_IAM. It checks the request's Signature Version 4 against one made-up
 * key, whose owner is the user "reader".
 */
public final class IamCheck extends PlainLoginModule {
  static final String MECHANISM = "AWS_MSK_IAM";
  static final String KEY_ID = "MADEUPKEYID";
  static final String SECRET = "made-up-secret";

  static {
    Provider provider = new Provider("IamCheck", "1", "") {};
    provider.put("SaslServerFactory." + MECHANISM, Factory.class.getName());
    Security.addProvider(provider);
  }

  public static final class Factory implements SaslServerFactory {
    @Override
    public SaslServer createSaslServer(
        String mechanism,
        String protocol,
        String server,
        Map<String, ?> settings,
        CallbackHandler handler) {
      return new Server();
    }

    @Override
    public String[] getMechanismNames(Map<String, ?> settings) {
      return new String[] {MECHANISM};
    }
  }

  private static String signature(JsonNode request) throws GeneralSecurityException {
    String query =
        "Action=kafka-cluster%3AConnect&"
            + Stream.of("Algorithm", "Credential", "Date", "Expires", "SignedHeaders")
                .map(name -> "X-Amz-" + name + "=" + URLEncoder.encode(field(request, name), UTF_8))
                .collect(Collectors.joining("&"));
    String canonical =
        "GET\n/\n%s\nhost:%s\n\nhost\n%s"
            .formatted(query, request.path("host").asText(), sha256(""));
    String scope = field(request, "Credential").replace(KEY_ID + "/", "");
    String signed =
        String.join("\n", "AWS4-HMAC-SHA256", field(request, "Date"), scope, sha256(canonical));
    byte[] key = ("AWS4" + SECRET).getBytes(UTF_8);
    for (String part : Stream.concat(Stream.of(scope.split("/")), Stream.of(signed)).toList()) {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      key = mac.doFinal(part.getBytes(UTF_8));
    }
    return HexFormat.of().formatHex(key);
  }

  private static String field(JsonNode request, String name) {
    return request.path("x-amz-" + name.toLowerCase(Locale.ROOT)).asText();
  }

  private static String sha256(String text) throws GeneralSecurityException {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
  }

  private static final class Server implements SaslServer {
    private boolean complete;

    @Override
    public byte[] evaluateResponse(byte[] response) throws SaslException {
      try {
        JsonNode request = new ObjectMapper().readTree(response);
        complete = signature(request).equals(field(request, "Signature"));
      } catch (IOException | GeneralSecurityException e) {
        throw new SaslException("Not a signed request", e);
      }
      if (!complete) {
        throw new SaslAuthenticationException("Access denied");
      }
      return "{\"version\":\"2020_10_22\",\"request-id\":\"1\"}".getBytes(UTF_8);
    }

    @Override
    public boolean isComplete() {
      return complete;
    }

    @Override
    public String getMechanismName() {
      return MECHANISM;
    }

    @Override
    public String getAuthorizationID() {
      return "reader";
    }

    @Override
    public byte[] unwrap(byte[] bytes, int offset, int length) {
      throw new IllegalStateException();
    }

    @Override
    public byte[] wrap(byte[] bytes, int offset, int length) {
      throw new IllegalStateException();
    }

    @Override
    public Object getNegotiatedProperty(String name) {
      return null;
    }

    @Override
    public void dispose() {}
  }
}
