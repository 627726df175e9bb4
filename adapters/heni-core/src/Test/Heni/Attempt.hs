{-# LANGUAGE OverloadedStrings #-}

-- | The run of one command by Heni, as its environment describes it.
module Test.Heni.Attempt (Attempt (..), currentAttempt, isReplay, lookupText, encodeRecord) where

import Data.Aeson (Series, pairs, (.=))
import Data.Aeson.Encoding (encodingToLazyByteString)
import Data.ByteString.Lazy (ByteString)
import qualified GHC.Foreign as Foreign
import GHC.IO.Encoding (getFileSystemEncoding, utf8)
import System.Environment (lookupEnv)

data Attempt = Attempt
  { runId, caseId, stage, role, attemptId :: String
  , evidenceFile :: FilePath
  }

-- | 'Nothing' unless Heni started this process for a case.
currentAttempt :: IO (Maybe Attempt)
currentAttempt = do
  identity <- mapM lookupText ["HENI_RUN_ID", "HENI_CASE_ID", "HENI_STAGE", "HENI_ROLE", "HENI_ATTEMPT"]
  file <- lookupEnv "HENI_EVIDENCE_FILE"
  pure $ case sequence identity of
    Just [run, name, step, side, attempt] -> Attempt run name step side attempt <$> file
    _ -> Nothing

isReplay :: Attempt -> Bool
isReplay attempt = stage attempt == "replay"

-- | Reads a variable as UTF-8, which Heni writes whatever the locale is.
lookupText :: String -> IO (Maybe String)
lookupText name = do
  locale <- getFileSystemEncoding
  lookupEnv name >>= mapM (\value -> Foreign.withCStringLen locale value (Foreign.peekCStringLen utf8))

-- | One line of JSON: the attempt's identity, then the given fields.
encodeRecord :: Attempt -> Series -> ByteString
encodeRecord attempt fields = encodingToLazyByteString (pairs (identity <> fields)) <> "\n"
  where
    identity =
      mconcat
        [ "protocolVersion" .= (1 :: Int)
        , "runId" .= runId attempt
        , "caseId" .= caseId attempt
        , "stage" .= stage attempt
        , "role" .= role attempt
        , "attempt" .= attemptId attempt
        ]
