package dev.kpart.internal.librdkafka;

import dev.kpart.internal.BadInputException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A client's private key as OpenSSL writes it, made fit for Kafka's client. */
final class ClientKey {
  private static final Pattern ENCRYPTED =
      Pattern.compile("BEGIN ENCRYPTED PRIVATE KEY-----([^-]+)");
  private static final String CONVERT =
      "openssl pkcs8 -topk8 -v2 aes-256-cbc -in OLD.key -out NEW.key";

  private ClientKey() {}

  /** Decrypts it in memory: on Java 17, Kafka's client cannot undo OpenSSL's usual encryption. */
  static String plain(String pem, String password) {
    if (pem.matches("(?s).*BEGIN (RSA|EC|DSA) PRIVATE KEY.*")) {
      throw new BadInputException(
          "Java cannot read the client's key, which is in OpenSSL's traditional format. Convert it"
              + " to PKCS #8, which librdkafka reads too, and set ssl.key.password: "
              + CONVERT);
    }
    Matcher encrypted = ENCRYPTED.matcher(pem);
    if (!encrypted.find()) {
      return pem;
    }
    try {
      byte[] key =
          decrypt(
              new EncryptedPrivateKeyInfo(Base64.getMimeDecoder().decode(encrypted.group(1))),
              password);
      return "-----BEGIN PRIVATE KEY-----\n"
          + Base64.getEncoder().encodeToString(key)
          + "\n-----END PRIVATE KEY-----";
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new BadInputException(
          "Cannot decrypt the client's key; check ssl.key.password. If that is right, give the key"
              + " a cipher that Java has: "
              + CONVERT,
          e);
    }
  }

  private static byte[] decrypt(EncryptedPrivateKeyInfo key, String password)
      throws GeneralSecurityException {
    // PBES2 is a family, and only its parameters name the member.
    String algorithm =
        key.getAlgName().equals("PBES2") ? key.getAlgParameters().toString() : key.getAlgName();
    Cipher cipher = Cipher.getInstance(algorithm);
    cipher.init(
        Cipher.DECRYPT_MODE,
        SecretKeyFactory.getInstance(algorithm)
            .generateSecret(new PBEKeySpec(password.toCharArray())),
        key.getAlgParameters());
    return key.getKeySpec(cipher).getEncoded();
  }
}
