// Certificates, as Python sees them.
#include "tls.h"

namespace krait::tls {
namespace {

struct Certificate : Object {
  OwnedCertificate handle;
};

// What `print(stream)` writes.
template <class Print>
Ref printed(Thread& thread, Print print) {
  const Stream stream(BIO_new(BIO_s_mem()));
  KR_TRY(require(thread, stream && print(stream.get()) >= 0));
  char* data = nullptr;
  const size_t size = BIO_get_mem_data(stream.get(), &data);
  return decode_system_text(thread, {data, size});
}

Ref raw_text(Thread& thread, const ASN1_STRING* text) {
  return decode_system_text(
      thread, {reinterpret_cast<const char*>(text->data), static_cast<size_t>(text->length)});
}

// A tuple of relative names, each a tuple of (attribute, value) pairs.
Ref describe_name(Thread& thread, const X509_NAME* name) {
  RefVector groups;
  RefVector pairs;
  const int count = X509_NAME_entry_count(name);
  for (int i = 0; i < count; ++i) {
    const X509_NAME_ENTRY* entry = X509_NAME_get_entry(name, i);
    char attribute[256] = "";
    OBJ_obj2txt(attribute, sizeof attribute, X509_NAME_ENTRY_get_object(entry), 0);
    const Ref value = KR_TRY(printed(thread, [&](BIO* stream) {
      return ASN1_STRING_print_ex(stream, X509_NAME_ENTRY_get_data(entry),
                                  ASN1_STRFLGS_UTF8_CONVERT);
    }));
    pairs.push_back(KR_TRY(make_tuple(thread, {KR_TRY(make_str(thread, attribute)), value})));
    if (i + 1 == count ||
        X509_NAME_ENTRY_set(X509_NAME_get_entry(name, i + 1)) != X509_NAME_ENTRY_set(entry)) {
      groups.push_back(KR_TRY(krait::make_tuple(thread, pairs)));
      pairs.clear();
    }
  }
  return krait::make_tuple(thread, groups);
}

Ref describe_alternative(Thread& thread, GENERAL_NAME* name) {
  switch (name->type) {
    case GEN_DIRNAME:
      return make_tuple(thread, {"DirName"_name, KR_TRY(describe_name(thread, name->d.dirn))});
    case GEN_DNS:  // not printed, since that would hide what follows a null byte
    case GEN_EMAIL:
    case GEN_URI:
      return make_tuple(thread, {name->type == GEN_DNS   ? "DNS"_name
                                 : name->type == GEN_URI ? "URI"_name
                                                         : "email"_name,
                                 KR_TRY(raw_text(thread, name->d.ia5))});
    default:
      const Ref text =
          KR_TRY(printed(thread, [&](BIO* stream) { return GENERAL_NAME_print(stream, name); }));
      return to_tuple(thread, KR_TRY(call_method(thread, "split"_name,
                                                 {text, ":"_name, Value::from_small_int(1)})));
  }
}

template <class T, auto Free>
Owned<T, Free> extension(X509* certificate, int kind) {
  return Owned<T, Free>(static_cast<T*>(X509_get_ext_d2i(certificate, kind, nullptr, nullptr)));
}

Status add_extensions(Thread& thread, Value dict, X509* certificate) {
  RefVector alternatives, responders, issuers, revocation_lists;
  const auto add_address = [&](RefVector& list, const GENERAL_NAME* name) -> Status {
    if (name->type == GEN_URI) {
      list.push_back(KR_TRY(raw_text(thread, name->d.ia5)));
    }
    return Ok;
  };
  const auto names =
      extension<GENERAL_NAMES, GENERAL_NAMES_free>(certificate, NID_subject_alt_name);
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    alternatives.push_back(
        KR_TRY(describe_alternative(thread, sk_GENERAL_NAME_value(names.get(), i))));
  }
  const auto access =
      extension<AUTHORITY_INFO_ACCESS, AUTHORITY_INFO_ACCESS_free>(certificate, NID_info_access);
  for (int i = 0; i < sk_ACCESS_DESCRIPTION_num(access.get()); ++i) {
    const ACCESS_DESCRIPTION* entry = sk_ACCESS_DESCRIPTION_value(access.get(), i);
    if (const int kind = OBJ_obj2nid(entry->method);
        kind == NID_ad_OCSP || kind == NID_ad_ca_issuers) {
      KR_TRY(add_address(kind == NID_ad_OCSP ? responders : issuers, entry->location));
    }
  }
  const auto points =
      extension<CRL_DIST_POINTS, CRL_DIST_POINTS_free>(certificate, NID_crl_distribution_points);
  for (int i = 0; i < sk_DIST_POINT_num(points.get()); ++i) {
    const DIST_POINT_NAME* point = sk_DIST_POINT_value(points.get(), i)->distpoint;
    for (int j = 0; point && point->type == 0 && j < sk_GENERAL_NAME_num(point->name.fullname);
         ++j) {
      KR_TRY(add_address(revocation_lists, sk_GENERAL_NAME_value(point->name.fullname, j)));
    }
  }
  for (const auto& [key, list] : {std::pair<const char*, Items>{"subjectAltName", alternatives},
                                  {"OCSP", responders},
                                  {"caIssuers", issuers},
                                  {"crlDistributionPoints", revocation_lists}}) {
    KR_TRY(list.empty() ? Ok : put(thread, dict, key, make_tuple(thread, list)));
  }
  return Ok;
}

}  // namespace

Ref describe_certificate(Thread& thread, X509* certificate) {
  Ref dict = KR_TRY(make_dict(thread));
  KR_TRY(put(thread, dict, "subject", describe_name(thread, X509_get_subject_name(certificate))));
  KR_TRY(put(thread, dict, "issuer", describe_name(thread, X509_get_issuer_name(certificate))));
  KR_TRY(put(thread, dict, "version", X509_get_version(certificate) + 1));
  KR_TRY(put(thread, dict, "serialNumber", printed(thread, [&](BIO* stream) {
               return i2a_ASN1_INTEGER(stream, X509_get0_serialNumber(certificate));
             })));
  KR_TRY(put(thread, dict, "notBefore", printed(thread, [&](BIO* stream) {
               return ASN1_TIME_print(stream, X509_get0_notBefore(certificate));
             })));
  KR_TRY(put(thread, dict, "notAfter", printed(thread, [&](BIO* stream) {
               return ASN1_TIME_print(stream, X509_get0_notAfter(certificate));
             })));
  KR_TRY(add_extensions(thread, dict, certificate));
  return dict;
}

Ref encode_certificate(Thread& thread, X509* certificate) {
  std::string bytes(std::max(i2d_X509(certificate, nullptr), 0), '\0');
  unsigned char* cursor = writable_data(bytes);
  KR_TRY(require(thread, !bytes.empty() && i2d_X509(certificate, &cursor) > 0));
  return make_bytes(thread, bytes);
}

Ref wrap_chain(Thread& thread, STACK_OF(X509) * chain, X509* first) {
  RefVector all;
  for (int i = first ? -1 : 0; i < sk_X509_num(chain); ++i) {
    RefTo<Certificate> wrapped = KR_TRY(create<Certificate>(thread));
    wrapped->handle.reset(i < 0 ? first : sk_X509_value(chain, i));
    X509_up_ref(wrapped->handle.get());
    all.push_back(wrapped);
  }
  return chain ? make_list(thread, all) : Ref(None);
}

void define_certificates(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Certificate>("_ssl.Certificate", "An X.509 certificate.");
  type.method("get_info(self, /)", "Its fields, as a dict.", [](Thread& thread, Certificate& self) {
    return describe_certificate(thread, self.handle.get());
  });
  type.method("public_bytes(self, /, format=ENCODING_PEM)", "It as PEM text, or as DER bytes.",
              [](Thread& thread, Certificate& self, std::optional<int> form) -> Ref {
                if (form.value_or(X509_FILETYPE_PEM) == X509_FILETYPE_PEM) {
                  return printed(thread, [&](BIO* stream) {
                    return PEM_write_bio_X509(stream, self.handle.get());
                  });
                }
                return form == X509_FILETYPE_ASN1 ? encode_certificate(thread, self.handle.get())
                                                  : raise(thread, ValueError, "Unsupported format");
              });
  type.special("__eq__(self, value, /)", [](Certificate& self, Value other) {
    return is_native<Certificate>(other)
               ? Value::from_bool(
                     X509_cmp(self.handle.get(), other.as<Certificate>().handle.get()) == 0)
               : NotImplemented;
  });
  type.special("__hash__(self, /)",
               [](Certificate& self) { return X509_subject_name_hash(self.handle.get()); });
  type.special("__repr__(self, /)", [](Thread& thread, Certificate& self) -> Ref {
    return format(thread, "<_ssl.Certificate {!r}>", KR_TRY(printed(thread, [&](BIO* stream) {
                    return X509_NAME_print_ex(stream, X509_get_subject_name(self.handle.get()), 0,
                                              XN_FLAG_RFC2253);
                  })));
  });
  module.function("_test_decode_cert(path, /)", "The fields of the certificate in a PEM file.",
                  [](Thread& thread, SystemText path) {
                    const Stream file(BIO_new_file(path.text, "re"));
                    const OwnedCertificate certificate(
                        file ? PEM_read_bio_X509(file.get(), nullptr, nullptr, nullptr) : nullptr);
                    return certificate ? describe_certificate(thread, certificate.get())
                                       : library_error(thread);
                  });
}

}  // namespace krait::tls
