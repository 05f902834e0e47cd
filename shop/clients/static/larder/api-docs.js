const docs = document.getElementById("docs");

SwaggerUIBundle({
  domNode: docs,
  url: docs.dataset.schema,
  deepLinking: true,
  docExpansion: "none",
  validatorUrl: null, // it would send the schema's address to another site
  // Lets a browser that is signed in try calls without a token.
  requestInterceptor: (request) => {
    request.headers["X-CSRFToken"] = docs.dataset.csrf;
    return request;
  },
});
