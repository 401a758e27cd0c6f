"""What every page needs: errors, forms, security, uploads, language and preferences."""
